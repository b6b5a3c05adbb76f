/* simtc for C: LLVM IR in, AMD code objects and NVIDIA PTX out.
 *
 *     CGO_ENABLED=1 go build -buildmode=c-shared -o build/libsimtc.so ./capi
 *
 * Any number of threads may call these functions at once. They keep no pointer that they are given, and print
 * nothing. Wrong input and bugs in simtc come back as a status, and do not end the process.
 */
#ifndef SIMTC_H
#define SIMTC_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum simtc_status {
  SIMTC_OK,
  SIMTC_BAD_INPUT, /* the IR is wrong or unsupported */
  SIMTC_BAD_CALL,  /* an unknown chip, feature or library, a null pointer, or a call in the child of a fork */
  SIMTC_NO_MEMORY, /* for the result */
  SIMTC_BUG
} simtc_status;

typedef enum simtc_level {
  SIMTC_O2,            /* everything, as opt -O2 and llc together */
  SIMTC_PRE_OPTIMIZED, /* as llc alone */
  SIMTC_O0
} simtc_level;

/* For NVIDIA chips they are all PTX. */
typedef enum simtc_format { SIMTC_LOADABLE, SIMTC_RELOCATABLE, SIMTC_ASSEMBLY } simtc_format;

/* IR to take undefined functions from, such as libdevice or ocml. Zero is none. */
typedef uint64_t simtc_library;

/* Only the chip must be set; zero is the default of all else. */
typedef struct simtc_options {
  const char *chip;     /* such as "gfx900" */
  const char *features; /* separated by commas, such as "wave64,cumode" */
  const char *name;     /* of the input, in messages */
  const simtc_library *libraries;
  size_t library_count;
  simtc_level level;
  simtc_format format;
  int jobs; /* the most threads to use; 0 means one for each processor */
} simtc_options;

/* What a function gives back: after SIMTC_OK its output, and otherwise a message. A zero byte follows the
 * data, and is not counted. Give every result to simtc_free_result, whatever the status. */
typedef struct simtc_result {
  char *data; /* null only with SIMTC_NO_MEMORY */
  size_t size;
  int line, column; /* of bad input, from 1; 0 if unknown */
} simtc_result;

/* Compiles LLVM IR, in text or bitcode. */
simtc_status simtc_compile(const void *source, size_t size, const simtc_options *options, simtc_result *result);

/* Lists the chips, one on each line. */
simtc_status simtc_chips(simtc_result *result);

/* Reads a library of text or bitcode. It keeps what it has parsed, so open it once for all compilations. The
 * name is for messages, and may be null. */
simtc_status simtc_open_library(const void *source, size_t size, const char *name, simtc_library *library, simtc_result *result);

/* Frees a library, once the compilations that use it have ended. One that is not open is ignored. */
void simtc_close_library(simtc_library library);

/* Frees the data, and zeroes the result. */
void simtc_free_result(simtc_result *result);

#ifdef __cplusplus
}
#endif

#endif
