// Stands in for the compiler's header, so that any processor runs every x86
// kernel: SIMDe restates each instruction in plain C.
#ifndef VOTEWORTH_TESTS_EMULATED_IMMINTRIN_H_
#define VOTEWORTH_TESTS_EMULATED_IMMINTRIN_H_

#define SIMDE_NO_NATIVE
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

// It has a member named target, so it must come before the macro.
#include <functional>

// A target attribute would let the compiler emit the real instructions.
#define target(features) unused
#define __builtin_cpu_supports(feature) true

#endif  // VOTEWORTH_TESTS_EMULATED_IMMINTRIN_H_
