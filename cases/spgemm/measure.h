// Checks, times and reports a method of multiplying.
#ifndef SPGEMM_MEASURE_H
#define SPGEMM_MEASURE_H

#include "check.h"
#include "reuse.h"

// The problem's A and B on the device. For A * A both point to one matrix.
typedef struct device_factors {
    const device_csr *a;
    const device_csr *b;
} device_factors;

// Gives the row the metrics that are the same for every variant. Call it first.
void spgemm_report_problem(hx_trial *trial, const spgemm_problem *problem);
// Skips if the device lacks the type, or the memory for A, B and C.
device_factors spgemm_upload(hx_trial *trial, const spgemm_problem *problem);
// The same, after spgemm_report_problem, for a user's `what`, which is checked on one product.
device_factors spgemm_upload_for_user(hx_trial *trial, const spgemm_problem *problem,
                                      const char *what);
size_t spgemm_factor_bytes(const spgemm_problem *problem);
// The problem's form of product by a method.
device_csr spgemm_apply(hx_device *device, const spgemm_problem *problem,
                        const spgemm_method *method, void *state, device_factors factors);
// hx_trial_measure, with the rate in GFLOP/s too.
double spgemm_measure(hx_trial *trial, const hx_work *work);
// Checks and times `method`, whose `setup` returned `state`, and reports all that follows below.
void spgemm_measure_method(hx_trial *trial, const spgemm_problem *problem, device_factors factors,
                           const spgemm_method *method, void *state);
// Overwrites the factors, so it comes last.
void spgemm_check_other_values(hx_trial *trial, const spgemm_problem *problem,
                               device_factors factors, const spgemm_method *method, void *state);
// All of a variant for known patterns, from the upload on.
void spgemm_measure_reuse(hx_trial *trial, const spgemm_problem *problem,
                          const spgemm_reuse_method *method);

// The metrics of the products checked so far.
void spgemm_report_checks(hx_trial *trial, const spgemm_checker *checker);
// The metrics of device memory in the latest run, and the bandwidth floor, which it returns. The
// sizes are those of the factors and of C in the form that the timed region reads and writes.
double spgemm_report_memory(hx_trial *trial, const spgemm_problem *problem, size_t factor_bytes,
                            size_t product_bytes);
// Runs the work once more for the series `kernels` and `phases`. `seconds` is its median time.
void spgemm_report_phases(hx_trial *trial, const hx_work *work, double seconds);

// Under --save, these write a checked product as Matrix Market.
void spgemm_save_device(hx_trial *trial, const spgemm_problem *problem, const device_csr *c);
void spgemm_save_host(hx_trial *trial, const spgemm_problem *problem, const host_csr *c);

#endif
