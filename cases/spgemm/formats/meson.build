case_sources += files('market.c')
