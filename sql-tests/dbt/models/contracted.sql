{{ config(materialized='table', on_table_exists='drop') }}
select id, {{ dbt.hash('name') }} as name_hash, {{ dbt.datediff('since', "date '2025-03-01'", 'month') }} as months
from {{ ref('customers') }}
