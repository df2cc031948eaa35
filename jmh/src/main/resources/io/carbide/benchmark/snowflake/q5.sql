-- A CTE that is read twice, as rows and as their totals: suppliers well above their nation's average.
WITH shipped AS (
  SELECT s_name, n_name, sum(l_extendedprice * (1 - l_discount)) AS sales
  FROM lineitem
  JOIN orders ON l_orderkey = o_orderkey
  JOIN supplier ON l_suppkey = s_suppkey
  JOIN nation ON s_nationkey = n_nationkey
  WHERE o_orderpriority = '1-URGENT' AND o_orderdate >= DATE '1996-01-01'
  GROUP BY s_name, n_name
)
SELECT shipped.n_name, s_name, sales
FROM shipped
JOIN (SELECT n_name, sum(sales) AS total, count(*) AS sellers FROM shipped GROUP BY n_name) whole ON shipped.n_name = whole.n_name
WHERE sales * sellers > 1.2 * total
ORDER BY sales DESC, s_name
LIMIT 100
