layer_sources = files(
  'causes.c', 'common_points.c', 'copies.c', 'devices.c', 'groups.c', 'plot.c', 'selection.c',
  'advice/advice.c', 'advice/advice_csv.c', 'advice/choice.c', 'advice/pick.c', 'advice/places.c',
  'advice/qualify.c', 'advice/reasons.c', 'advice/repeats.c', 'advice/resolutions.c',
  'advice/rules.c',
  'claims/claim.c', 'claims/judge.c',
  'compare/differences.c', 'compare/errors.c', 'compare/inputs.c', 'compare/judge.c',
  'compare/margins.c', 'compare/match.c', 'compare/output.c', 'compare/statistics.c',
  'page/claims.c', 'page/failures.c', 'page/figures.c', 'page/html.c', 'page/json.c', 'page/page.c',
  'page/tables.c',
  'advice/finding.c', 'page/sides.c', 'sides/figures.c', 'sides/match.c', 'sides/tables.c', 'titled.c',
  'summary/overview.c', 'summary/overview_means.c', 'summary/summary.c',
)
