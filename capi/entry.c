/* The functions of simtc.h. They check what must be right before Go can be called. */
#include "simtc.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "_cgo_export.h"

/* The child of a fork has none of the threads of Go's runtime, and would wait for them for ever. */
static pid_t owner;

__attribute__((constructor)) static void note_owner(void) { owner = getpid(); }

simtc_status give_result(simtc_result *result, simtc_status status, const void *data, size_t size) {
  if ((result->data = malloc(size + 1)) == NULL) return SIMTC_NO_MEMORY;
  if (size > 0) memcpy(result->data, data, size);
  result->data[size] = 0;
  result->size = size;
  return status;
}

static simtc_status refuse(simtc_result *result, const char *message) {
  return give_result(result, SIMTC_BAD_CALL, message, strlen(message));
}

static simtc_status begin(simtc_result *result, int has_arguments) {
  if (result == NULL) return SIMTC_BAD_CALL;
  *result = (simtc_result){0};
  if (getpid() != owner) return refuse(result, "simtc was loaded before this process was forked: load it in the child");
  return has_arguments ? SIMTC_OK : refuse(result, "a pointer that simtc needs is null");
}

simtc_status simtc_compile(const void *source, size_t size, const simtc_options *options, simtc_result *result) {
  simtc_status status = begin(result, (source || !size) && options && (options->libraries || !options->library_count));
  return status != SIMTC_OK ? status : simtcGoCompile((void *)source, size, (simtc_options *)options, result);
}

simtc_status simtc_chips(simtc_result *result) {
  simtc_status status = begin(result, 1);
  return status != SIMTC_OK ? status : simtcGoChips(result);
}

simtc_status simtc_open_library(const void *source, size_t size, const char *name, simtc_library *library, simtc_result *result) {
  if (library != NULL) *library = 0;
  simtc_status status = begin(result, (source || !size) && library);
  return status != SIMTC_OK ? status : simtcGoOpenLibrary((void *)source, size, (char *)name, library, result);
}

void simtc_close_library(simtc_library library) {
  if (getpid() == owner) simtcGoCloseLibrary(library);
}

void simtc_free_result(simtc_result *result) {
  if (result == NULL) return;
  free(result->data);
  *result = (simtc_result){0};
}
