/* Uses the library rightly and wrongly. It prints nothing and exits with 0 if all is as simtc.h says. */
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "simtc.h"

static const char kernel[] = "declare i32 @twice(i32)\n"
                             "define ptx_kernel void @k(ptr %p, i32 %x) {\n"
                             "  %y = call i32 @twice(i32 %x)\n  store i32 %y, ptr %p\n  ret void\n}\n";
static const char helpers[] = "define i32 @twice(i32 %x) {\n  %y = add i32 %x, %x\n  ret i32 %y\n}\n";

static simtc_library library;
static const simtc_options linking = {.chip = "sm_80", .features = "ptx87", .libraries = &library, .library_count = 1};

static void expect(const char *source, size_t size, const simtc_options *options, simtc_status status, const char *text) {
  simtc_result result;
  simtc_status got = simtc_compile(source, size, options, &result);
  if (got != status || strlen(result.data) != result.size || !strstr(result.data, text)) {
    fprintf(stderr, "want %d and \"%s\", got %d and \"%s\"\n", status, text, got, result.data);
    _exit(1);
  }
  simtc_free_result(&result);
  simtc_free_result(&result);
}

static void *compile_often(void *unused) {
  for (int i = 0; i < 200; i++) {
    expect(kernel, strlen(kernel), &linking, SIMTC_OK, ".version 8.7");
    expect(kernel, 70 + i % 50, &linking, SIMTC_BAD_INPUT, "");
  }
  return unused;
}

int main(void) {
  simtc_result result;
  assert(simtc_chips(&result) == SIMTC_OK && strstr(result.data, "\ngfx900\n"));
  simtc_free_result(&result);
  assert(simtc_open_library("\n  junk", 7, "junk.ll", &library, &result) == SIMTC_BAD_INPUT);
  assert(library == 0 && result.line == 2 && result.column == 3 && strstr(result.data, "junk.ll:2:3"));
  simtc_free_result(&result);
  assert(simtc_open_library(helpers, strlen(helpers), NULL, &library, &result) == SIMTC_OK);
  simtc_free_result(&result);

  pthread_t threads[8];
  for (int i = 0; i < 8; i++) assert(pthread_create(&threads[i], NULL, compile_often, NULL) == 0);
  for (int i = 0; i < 8; i++) assert(pthread_join(threads[i], NULL) == 0);

  expect(NULL, 0, &linking, SIMTC_BAD_INPUT, "empty");
  expect(NULL, 1, &linking, SIMTC_BAD_CALL, "null");
  expect(kernel, 1, NULL, SIMTC_BAD_CALL, "null");
  expect(kernel, (size_t)-1, &linking, SIMTC_BAD_INPUT, "limit");
  expect(kernel, strlen(kernel), &(simtc_options){.chip = "gfx900"}, SIMTC_BAD_INPUT, "");
  expect(kernel, 1, &(simtc_options){0}, SIMTC_BAD_CALL, "unknown chip");
  expect(kernel, 1, &(simtc_options){.chip = "sm_80", .level = 256}, SIMTC_BAD_CALL, "level");
  assert(simtc_compile(kernel, 1, &linking, NULL) == SIMTC_BAD_CALL);
  simtc_close_library(library);
  simtc_close_library(library);
  expect(kernel, strlen(kernel), &linking, SIMTC_BAD_CALL, "not open");

  if (fork() == 0) {
    expect(kernel, strlen(kernel), &linking, SIMTC_BAD_CALL, "forked");
    _exit(0);
  }
  int status;
  assert(wait(&status) > 0 && status == 0);
  return 0;
}
