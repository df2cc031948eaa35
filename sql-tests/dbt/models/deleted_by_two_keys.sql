{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key=['id', 'customer_id'],
    properties={'partitioning': "ARRAY['month(placed_at)']"}) }}
select * from {{ ref('new_orders') }}
