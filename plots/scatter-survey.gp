# Our speed-up at each point of a survey.
CASE = 'scatter'
load 'style.gp'
load 'scatter_width.gp'
TITLE = 'Scatter-add: speed-up at each point of the survey'
STOCK = 'cub,atomic'; NAMED_BY = 'n bins keys type' . (HAS_WIDTH ? ' width' : '')
load 'survey.gp'
