{{ config(materialized='view' if var('batch') == 1 else 'table') }}
select count(*) as orders from {{ ref('orders') }}
