# Our speed-up at each point of a survey.
CASE = 'list'
load 'style.gp'
TITLE = 'Building lists: speed-up at each point of the survey'
STOCK = 'cub,exchange'; NAMED_BY = 'n lists keys'
load 'survey.gp'
