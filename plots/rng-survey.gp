# Our speed-up at each point of a survey.
CASE = 'rng'
load 'style.gp'
TITLE = 'Random integers: speed-up at each point of the survey'
STOCK = 'curand'; NAMED_BY = 'range n'
load 'survey.gp'
