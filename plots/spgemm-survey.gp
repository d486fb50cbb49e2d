# Our speed-up at each point of a survey.
load 'spgemm.gp'
TITLE = 'Sparse product: speed-up at each point of the survey'
STOCK = 'cusparse,cxsparse,graphblas'; NAMED_BY = 'matrix'
load 'survey.gp'
