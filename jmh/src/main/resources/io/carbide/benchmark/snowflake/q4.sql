-- A union of three kinds of facts, which is then joined to the dimensions and rolled up.
SELECT r_name, p_mfgr, sum(sold) AS sold, sum(returned) AS returned, sum(stocked) AS stocked
FROM (
  SELECT l_partkey AS part_key, l_suppkey AS supplier_key, l_extendedprice AS sold, 0 AS returned, 0 AS stocked
  FROM lineitem
  WHERE l_shipdate BETWEEN DATE '1994-01-01' AND DATE '1994-06-30'
  UNION ALL
  SELECT l_partkey, l_suppkey, 0, l_extendedprice, 0
  FROM lineitem
  WHERE l_returnflag = 'R' AND l_receiptdate BETWEEN DATE '1994-01-01' AND DATE '1994-06-30'
  UNION ALL
  SELECT ps_partkey, ps_suppkey, 0, 0, ps_supplycost * ps_availqty
  FROM partsupp
) facts
JOIN part ON part_key = p_partkey
JOIN supplier ON supplier_key = s_suppkey
JOIN nation ON s_nationkey = n_nationkey
JOIN region ON n_regionkey = r_regionkey
WHERE p_container LIKE 'JUMBO%'
GROUP BY ROLLUP (r_name, p_mfgr)
