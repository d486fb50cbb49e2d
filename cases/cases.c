// The built-in cases, in the order that `harness all` runs them, and how each takes a user's
// kernel.
#include <harness.h>

extern const hx_case interp_case;
extern const hx_case scatter_case;
extern const hx_case rng_case;
extern const hx_case list_case;
extern const hx_case spgemm_case;

const hx_case *const built_in_cases[] = {&interp_case, &scatter_case, &rng_case,
                                         &list_case,   &spgemm_case,  NULL};

extern const hx_contract interp_contract;
extern const hx_contract scatter_contract;
extern const hx_contract rng_contract;
extern const hx_contract list_contract;
extern const hx_contract spgemm_contract;

const hx_contract *const built_in_contracts[] = {&interp_contract, &scatter_contract, &rng_contract,
                                                 &list_contract,   &spgemm_contract,  NULL};

extern const hx_contract spgemm_module_contract;

const hx_contract *const built_in_module_contracts[] = {&spgemm_module_contract, NULL};
