-- A rollup along the customers' branch of the schema, for one year and one kind of part.
SELECT r_name, n_name, c_mktsegment, count(*) AS items, sum(l_extendedprice * (1 - l_discount)) AS sales
FROM lineitem
JOIN orders ON l_orderkey = o_orderkey
JOIN customer ON o_custkey = c_custkey
JOIN nation ON c_nationkey = n_nationkey
JOIN region ON n_regionkey = r_regionkey
JOIN part ON l_partkey = p_partkey
WHERE o_orderdate BETWEEN DATE '1996-01-01' AND DATE '1996-12-31' AND p_mfgr = 'Manufacturer#2'
GROUP BY ROLLUP (r_name, n_name, c_mktsegment)
