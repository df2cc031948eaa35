{{ config(materialized='table', properties={
    'format': "'PARQUET'", 'partitioning': "ARRAY['day(placed_at)', 'bucket(customer_id, 2)']", 'sorted_by': "ARRAY['id']"}) }}
select * from {{ ref('orders') }}
