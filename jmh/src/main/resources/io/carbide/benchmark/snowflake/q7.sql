-- A window over the rows of a large table: how each customer's order compares with the one before.
SELECT n_name, c_mktsegment, count(*) AS repeats, sum(CASE WHEN o_totalprice > previous THEN 1 ELSE 0 END) AS larger,
  max(o_totalprice - previous) AS largest_rise
FROM (
  SELECT o_custkey, o_totalprice, lag(o_totalprice) OVER (PARTITION BY o_custkey ORDER BY o_orderdate, o_orderkey) AS previous
  FROM orders
) history
JOIN customer ON o_custkey = c_custkey
JOIN nation ON c_nationkey = n_nationkey
JOIN region ON n_regionkey = r_regionkey
WHERE r_name = 'ASIA' AND previous IS NOT NULL
GROUP BY n_name, c_mktsegment
