select * from {{ ref('raw_orders') }} where batch <= {{ var('batch') }}
