# Our speed-up at each point of a survey.
load 'interp.gp'
TITLE = 'Interpolation: speed-up at each point of the survey'
STOCK = 'hardware'; NAMED_BY = 'grid channels field boundary order n'
load 'survey.gp'
