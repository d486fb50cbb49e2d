# HAS_WIDTH says whether the run has the columns `width` and `padding`, which those of 0.2.0 lack.
call 'select.gp' 'first row'
HAS_WIDTH = selected(1, 'width') ne ''
