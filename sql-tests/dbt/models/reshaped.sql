{{ config(materialized='incremental', incremental_strategy='merge', unique_key='id', on_schema_change='sync_all_columns') }}
select id, {% if var('batch') == 1 %} customer_id, note {% else %} cast(customer_id as bigint) as customer_id, amount {% endif %}
from {{ ref('new_orders') }}
