// Parallel regions: their sizes, their nesting, and barriers in a part of the block.
#include "check.h"

// Passes a token round the team, with a barrier at each step.
static void relay(long *out) {
  int me = omp_get_thread_num(), size = omp_get_num_threads();
  for (int step = 0; step < 3; step++) {
    out[8 + me] = me + step;
#pragma omp barrier
    CHECK(out[8 + (me + 1) % size] == (me + 1) % size + step);
#pragma omp barrier
  }
#pragma omp single
  add(out, 1);
}

TEST(parts_of_generic, 7) {
#pragma omp target map(out[:SCRATCH])
  for (int n = 1; n < 128; n = 2 * n + 1) {
    int seen = 0;
#pragma omp parallel num_threads(n)
    {
      relay(out);
#pragma omp atomic
      seen++;
    }
    CHECK(seen == (n < omp_get_thread_limit() ? n : omp_get_thread_limit()));
  }
}

TEST(part_of_spmd, 1) {
#pragma omp target parallel num_threads(37) map(out[:SCRATCH])
  {
    CHECK(omp_get_num_threads() <= 37);
    relay(out);
  }
}

TEST(not_parallel, 2) {
#pragma omp target map(out[:SCRATCH])
  for (int i = 0; i < 2; i++) {
#pragma omp parallel if (out[2])
    {
      CHECK(omp_get_num_threads() == 1 && omp_get_thread_num() == 0 && omp_get_level() == 1 && !omp_in_parallel());
      relay(out);
    }
  }
}

static void nest(long *out, int depth, int ancestor, int size) {
  CHECK(omp_get_level() == depth && omp_get_active_level() == (size > 1));
  CHECK(omp_get_ancestor_thread_num(1) == ancestor && omp_get_team_size(1) == size);
  CHECK(omp_get_ancestor_thread_num(0) == 0 && omp_get_team_size(depth + 1) == -1 && omp_get_team_size(-1) == -1);
  if (depth < 2 + ancestor % 3) {
#pragma omp parallel
    {
      CHECK(omp_get_num_threads() == 1 && omp_get_thread_num() == 0);
#pragma omp barrier
      nest(out, depth + 1, ancestor, size);
    }
  }
  CHECK(omp_get_level() == depth);
}

TEST(nested_in_generic, 1) {
#pragma omp target map(out[:SCRATCH])
  {
    CHECK(omp_get_level() == 0 && !omp_in_parallel() && omp_get_num_threads() == 1 && !omp_is_initial_device());
#pragma omp parallel
    nest(out, 1, omp_get_thread_num(), omp_get_num_threads());
    add(out, 1);
  }
}

TEST(nested_in_spmd, 1) {
#pragma omp target parallel map(out[:SCRATCH])
  {
    nest(out, 1, omp_get_thread_num(), omp_get_num_threads());
    relay(out);
  }
}

TEST(set_threads, 1) {
#pragma omp target map(out[:SCRATCH])
  {
    CHECK(omp_get_max_threads() == omp_get_thread_limit());
    omp_set_num_threads(5);
    int most = omp_get_max_threads();
    CHECK(most == 5 || most == omp_get_thread_limit());
#pragma omp parallel
    {
      CHECK(omp_get_num_threads() == most);
      relay(out);
    }
  }
}

static void fork_and_relay(long *out) {
#pragma omp parallel
  relay(out);
}

TEST(through_pointers, 2) {
#pragma omp target map(out[:SCRATCH])
  {
    void (*volatile outside)(long *) = fork_and_relay, (*volatile inside)(long *) = relay;
    int (*volatile level)(void) = omp_get_level;
    outside(out);
#pragma omp parallel
    {
      CHECK(level() == 1);
      inside(out);
    }
    CHECK(level() == 0);
  }
}

TEST(one_at_a_time, 4953) {
#pragma omp target parallel map(out[:SCRATCH])
  {
#pragma omp sections
    {
#pragma omp section
      add(out, 1);
#pragma omp section
      add(out, 2);
    }
#pragma omp masked filter(omp_get_num_threads() - 1)
    CHECK(omp_get_thread_num() == omp_get_num_threads() - 1);
    long mine = 0;
#pragma omp for
    for (int i = 0; i < 100; i++)
      mine += i;
#pragma omp flush
#pragma omp critical(sum) hint(omp_sync_hint_contended)
    out[1] += mine;
  }
}

TEST(teams_critical, 780) {
#pragma omp target teams distribute map(out[:SCRATCH])
  for (int i = 0; i < 40; i++) {
    CHECK(omp_get_team_num() < omp_get_num_teams());
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == omp_get_num_threads() - 1) {
#pragma omp critical
      out[1] += i;
    }
  }
}
