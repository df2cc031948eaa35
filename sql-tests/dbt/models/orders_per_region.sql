{{ config(materialized='materialized_view', persist_docs={'relation': false, 'columns': false}) }}
select region, count(*) as orders, sum(amount) as revenue from {{ ref('appended') }} group by region
