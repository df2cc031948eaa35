{{ config(materialized='table' if var('batch') == 1 else 'view') }}
select count(*) as customers from {{ ref('customers') }}
