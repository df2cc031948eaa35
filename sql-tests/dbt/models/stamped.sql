{{ config(materialized='incremental', incremental_strategy='merge', unique_key='id') }}
select id, {{ dbt.current_timestamp() }} as loaded_at from {{ ref('new_orders') }}
