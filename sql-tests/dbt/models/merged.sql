{{ config(materialized='incremental', incremental_strategy='merge', unique_key='id', merge_exclude_columns=['note'],
    incremental_predicates=["DBT_INTERNAL_DEST.placed_at >= timestamp '2025-01-01'"], properties={'partitioning': "ARRAY['status']"}) }}
select * from {{ ref('new_orders') }}
