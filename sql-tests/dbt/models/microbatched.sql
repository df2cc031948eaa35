{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='placed_at', batch_size='year', begin='2025-01-01') }}
select id, amount, placed_at from {{ ref('orders') }}
