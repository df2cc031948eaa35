{{ config(materialized='ephemeral') }}
select * from {{ ref('orders') }} where batch = {{ var('batch') }}
