// ziglang leaves out clang's header of this name. These are the commonest types and constants
// of OpenCL C; clang itself declares the functions.
#pragma once

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef __INTPTR_TYPE__ intptr_t;
typedef __UINTPTR_TYPE__ uintptr_t;
typedef uint cl_mem_fence_flags;

#define IRDEBUG_VECTOR(type, lanes) typedef type type##lanes __attribute__((ext_vector_type(lanes)));
#define IRDEBUG_VECTORS(type)                                                                     \
  IRDEBUG_VECTOR(type, 2) IRDEBUG_VECTOR(type, 3) IRDEBUG_VECTOR(type, 4) IRDEBUG_VECTOR(type, 8) \
  IRDEBUG_VECTOR(type, 16)
IRDEBUG_VECTORS(char) IRDEBUG_VECTORS(uchar) IRDEBUG_VECTORS(short) IRDEBUG_VECTORS(ushort)
IRDEBUG_VECTORS(int) IRDEBUG_VECTORS(uint) IRDEBUG_VECTORS(long) IRDEBUG_VECTORS(ulong)
IRDEBUG_VECTORS(float) IRDEBUG_VECTORS(double)

#define NULL ((void *)0)
#define CLK_LOCAL_MEM_FENCE 1
#define CLK_GLOBAL_MEM_FENCE 2
#define INT_MAX __INT_MAX__
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 0xffffffffu
#define FLT_MAX __FLT_MAX__
#define FLT_MIN __FLT_MIN__
#define FLT_EPSILON __FLT_EPSILON__
#define INFINITY __builtin_inff()
#define M_PI_F 3.14159265358979323846f
#define as_int(value) __builtin_astype((value), int)
#define as_uint(value) __builtin_astype((value), uint)
#define as_float(value) __builtin_astype((value), float)
