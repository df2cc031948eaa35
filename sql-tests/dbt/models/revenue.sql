{{ config(materialized='table', on_table_exists='replace', properties={'partitioning': "ARRAY['region']"},
    post_hook='analyze {{ this }}') }}
select region, cast({{ dbt.date_trunc('month', 'placed_at') }} as date) as month, count(*) as orders, sum(amount) as revenue,
    {{ dbt.listagg('status', "'+'", 'order by id, batch') }} as statuses
from {{ ref('orders_by_day') }}
group by 1, 2
