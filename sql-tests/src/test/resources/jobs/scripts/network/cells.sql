DROP TABLE IF EXISTS telco.cell_load;
CREATE TABLE telco.cell_load STORED AS ORC AS SELECT * FROM telco.busy_cells;
CREATE TABLE telco.cells AS SELECT cell_id FROM telco.cell_load WHERE calls > 1;
SELECT cell_id FROM telco.cells
