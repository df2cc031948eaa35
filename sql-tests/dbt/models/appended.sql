{{ config(materialized='incremental', incremental_strategy='append', post_hook='alter table {{ this }} execute optimize') }}
select * from {{ ref('orders') }}
{% if is_incremental() %} where placed_at > (select max(placed_at) from {{ this }}) {% endif %}
