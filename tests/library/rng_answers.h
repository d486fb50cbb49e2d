// Known answers for harness/rng.h. The first four are bare words: they begin with Random123's
// answer for zeros, and with curand()'s in CUDA 13.0. All were computed apart, in unbounded
// integers.
#ifndef TESTS_RNG_ANSWERS_H
#define TESTS_RNG_ANSWERS_H

#include <stdint.h>

#define ANSWER_DRAWS 6U

typedef struct answer {
    uint64_t origin[3]; // seed, subsequence and offset
    int64_t bounds[2];
    int64_t draws[ANSWER_DRAWS];
} answer;

static const answer answers[] = {
    {{0, 0, 0},
     {0, 4294967295},
     {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8, 0xf8e4cca4, 0x5cb200db}},
    {{1234, 0, 0},
     {0, 4294967295},
     {0x2090b348, 0xda7cf0ab, 0x4401906f, 0xcbca470e, 0x9eeede35, 0x1cbe137c}},
    {{0x123456789abcdef, 1000003, 6},
     {0, 4294967295},
     {0x24bdc10f, 0x82e9245, 0x2e88f852, 0x2fd1eb1, 0x10bcfc81, 0x814a8a67}},
    {{UINT64_MAX, UINT64_MAX, UINT64_MAX},
     {0, 4294967295},
     {0x411fcefd, 0xc6c2f643, 0x593202a0, 0x1edab3f5, 0xfef481e0, 0xfd61fbd9}},
    {{1234, 0, 0}, {1, 6}, {1, 6, 2, 5, 4, 1}},
    {{1343428, 0, 0}, {2, 7}, {4, 4, 3, 6, 3, 5}},
    {{454088803, 0, 0}, {1, 16}, {1, 16, 11, 16, 6, 4}},
    {{7, 0x100000000, 0x3fffffffd}, {-9, -4}, {-7, -8, -9, -8, -5, -6}},
    {{UINT64_MAX, 5, 1},
     {0, 2147483648},
     {1655632911, 1418329620, 349169197, 76890477, 199068917, 1997552011}},
    {{0x8000000000000000, 9, 2},
     {0, 3221225471},
     {650463988, 2889363003, 1077689779, 1164532209, 2655646397, 2150796418}},
    {{5, 0, 0},
     {-2147483648, 2147483647},
     {1142384669, -1848094316, 2077633595, 2000282232, -656180288, -1476763638}},
    {{5, 0, 0}, {7, 7}, {7, 7, 7, 7, 7, 7}},
};

// For hk_uniform_at, whose offset counts draws.
static const answer uniform_answers[] = {
    {{1234, 0, 0},
     {0, 4294967295},
     {546353992, 3665621163, 1140953199, 3419031310, 2666454581, 482218876}},
    {{1234, 0, 0}, {1, 6}, {1, 6, 2, 5, 4, 1}},
    // The fourth word is rejected.
    {{1343428, 0, 0}, {2, 7}, {4, 4, 3, 3, 6, 3}},
    // The last range that takes words, with one rejected twice, and the first that takes pairs.
    {{3138, 0, 0},
     {0, 4278190079},
     {990514825, 2619739152, 2533047184, 891186560, 1102035835, 2415844841}},
    {{3138, 0, 0},
     {0, 4278190078},
     {990514825, 2619739151, 2533047184, 891186560, 1592291655, 2415844841}},
    // A pair that is rejected, and one that nearly is.
    {{11, 0, 0},
     {1, 2048793229},
     {1835817022, 720558857, 724688148, 685835957, 810515134, 1420642774}},
    {{9, 0, 0},
     {1, 1933663871},
     {1628054829, 1033012197, 1788174821, 1494742611, 830336718, 955525664}},
    // Origins at the end, and across a carry.
    {{0xffffffffffffffff, 0xffffffffffffffff, 0xfffffffffffffff9},
     {-2147483648, 5},
     {-1422899488, -1357351928, -1137063498, -969956961, -1523865312, -1088944549}},
    {{7, 0x100000000, 0x3fffffffd},
     {1, 3000000000},
     {1157662471, 871603633, 121116000, 749682207, 2344001043, 1899632894}},
    {{5, 0, 2}, {7, 7}, {7, 7, 7, 7, 7, 7}},
};

#endif
