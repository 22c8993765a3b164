// Runs the code that finds races on an interpreter, whose threads take turns at random after every
// instruction. Lavapipe has only one order, and a GPU may have any.
extern "C" {
#include "binaries/checks/shadow.h"
}

#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <map>
#include <random>
#include <utility>
#include <vector>

namespace {

using Buffer = std::map<uint32_t, uint32_t>;

struct Group {
  Buffer &buffer;
  uint32_t shared = 0;
};

// One thread: its code, as it is emitted, and then its state as it runs.
class Thread : public gt_code {
public:
  Thread();

  // Runs an instruction. False at a barrier and at the end.
  bool step(Group &in) {
    if (has_ended() || !code[next])
      return false;
    group = &in;
    size_t at = next++;
    results[at] = code[at]();
    return true;
  }
  void pass_barrier() { next += has_ended() ? 0 : 1; }
  [[nodiscard]] bool has_ended() const { return next == code.size(); }

private:
  using Instruction = std::function<uint32_t()>; // an empty one is a barrier

  static Thread &of(gt_code *code) { return *static_cast<Thread *>(code); }
  uint32_t operator[](gt_value value) const { return results[value.id]; }
  uint32_t &word(gt_value at) { return group->buffer[results[at.id]]; }

  gt_value add(Instruction instruction) {
    code.push_back(std::move(instruction));
    results.push_back(0);
    gt_value value{};
    value.id = code.size() - 1;
    return value;
  }
  void open(gt_value condition) {
    uint32_t at = code.size();
    opened.push_back(
        add([this, condition, at] { return next = (*this)[condition] ? next : ends[at]; }).id);
  }
  void close() {
    ends[opened.back()] = code.size();
    opened.pop_back();
  }

  std::vector<Instruction> code;
  std::vector<uint32_t> results, opened;
  std::map<uint32_t, uint32_t> ends;
  std::vector<std::array<gt_value, 2>> loops; // the index and the step
  std::array<uint32_t, GT_VARIABLES> variables{};
  size_t next = 0;
  Group *group = nullptr;
};

uint32_t evaluate(gt_operator op, uint32_t a, uint32_t b) {
  switch (op) {
  case GT_OP_ADD:
    return a + b;
  case GT_OP_MULTIPLY:
    return a * b;
  case GT_OP_REMAINDER:
    return a % b;
  case GT_OP_AND:
  case GT_OP_BOTH:
    return a & b;
  case GT_OP_OR:
  case GT_OP_EITHER:
    return a | b;
  case GT_OP_XOR:
    return a ^ b;
  case GT_OP_SHIFT_LEFT:
    return a << b;
  case GT_OP_SHIFT_RIGHT:
    return a >> b;
  case GT_OP_EQUAL:
    return a == b;
  case GT_OP_UNEQUAL:
    return a != b;
  case GT_OP_BELOW:
    return a < b;
  }
  return 0;
}

uint32_t update(gt_atomic op, uint32_t &word, uint32_t with) {
  if (op == GT_ATOMIC_EXCHANGE)
    return std::exchange(word, with);
  return std::exchange(word, op == GT_ATOMIC_ADD ? word + with : std::max(word, with));
}

Thread::Thread() : gt_code{} {
  constant = [](gt_code *c, uint32_t value) { return of(c).add([=] { return value; }); };
  compute = [](gt_code *c, gt_operator op, gt_value a, gt_value b) {
    return of(c).add([=] { return evaluate(op, of(c)[a], of(c)[b]); });
  };
  select = [](gt_code *c, gt_value condition, gt_value a, gt_value b) {
    return of(c).add([=] { return of(c)[of(c)[condition] ? a : b]; });
  };
  begin_if = [](gt_code *c, gt_value condition) { of(c).open(condition); };
  end_if = [](gt_code *c) { of(c).close(); };
  begin_loop = [](gt_code *c, gt_value first, gt_value end, gt_value stride) {
    gt_value index = of(c).add([=] { return of(c)[first]; });
    of(c).loops.push_back({index, stride});
    of(c).open(c->compute(c, GT_OP_BELOW, index, end));
    return index;
  };
  end_loop = [](gt_code *c) {
    std::array<gt_value, 2> loop = of(c).loops.back();
    of(c).loops.pop_back();
    of(c).add([=] { return of(c).results[loop[0].id] += of(c)[loop[1]]; });
    of(c).add([=] { return of(c).next = loop[0].id + 1; });
    of(c).close();
  };
  get = [](gt_code *c, gt_variable v) { return of(c).add([=] { return of(c).variables.at(v); }); };
  set = [](gt_code *c, gt_variable v, gt_value value) {
    of(c).add([=] { return of(c).variables.at(v) = of(c)[value]; });
  };
  store = [](gt_code *c, gt_value at, gt_value value) {
    c->atomic(c, GT_ATOMIC_EXCHANGE, at, value);
  };
  atomic = [](gt_code *c, gt_atomic op, gt_value at, gt_value with) {
    return of(c).add([=] { return update(op, of(c).word(at), of(c)[with]); });
  };
  compare_exchange = [](gt_code *c, gt_value at, gt_value expected, gt_value value) {
    return of(c).add([=] {
      uint32_t &old = of(c).word(at);
      return old == of(c)[expected] ? std::exchange(old, of(c)[value]) : old;
    });
  };
  barrier = [](gt_code *c) { of(c).add(nullptr); };
  share = [](gt_code *c, gt_value is_first, gt_value value) {
    of(c).add([=] { return of(c)[is_first] ? of(c).group->shared = of(c)[value] : 0; });
    c->barrier(c);
    return of(c).add([=] { return of(c).group->shared; });
  };
}

enum : uint32_t { THREADS = 4, ELEMENTS = 6, RACE_KEYS = 100, UNWRITTEN_KEYS = 200 };

// A group's program, as the accesses of each thread. An access's tag also numbers its sites.
class Shadow : public testing::Test {
protected:
  void start(uint32_t largest_tag = 63) {
    plan = {true, true, largest_tag};
    threads = std::vector<Thread>(THREADS);
    for (uint32_t i = 0; i < THREADS; i++) {
      gt_code *c = &threads[i];
      gt_shadow_enter(c, &plan, gt_word(c, i), gt_word(c, THREADS), gt_word(c, i),
                      gt_word(c, ELEMENTS));
    }
  }

  void access(uint32_t thread, gt_shared_use use, uint32_t element, uint32_t bits = 0,
              uint32_t tag = 1) {
    gt_code *c = &threads[thread];
    gt_shared_access made = {use,
                             gt_word(c, element),
                             gt_word(c, bits),
                             gt_word(c, element),
                             gt_word(c, ELEMENTS),
                             gt_word(c, tag),
                             gt_word(c, RACE_KEYS + tag),
                             gt_word(c, UNWRITTEN_KEYS + tag)};
    gt_shadow_access(c, &plan, &made);
  }

  void barrier() {
    for (Thread &thread : threads) {
      gt_shadow_barrier(&thread, &plan);
      thread.barrier(&thread);
    }
  }

  void write_all() {
    for (uint32_t element = 0; element < ELEMENTS; element++)
      access(any(THREADS), GT_SHARED_STORE, element, any(2));
    barrier();
  }

  // Accesses to an element that do not race, whatever their order.
  void use_correctly(uint32_t element) {
    uint32_t idiom = any(4);
    uint32_t owner = any(THREADS);
    uint32_t value = any(2);
    for (uint32_t i = 0; i < 2 * THREADS; i++) {
      uint32_t thread = any(THREADS);
      if (idiom == 0) {
        access(owner, static_cast<gt_shared_use>(any(GT_SHARED_EXCHANGE + 1)), element, any(2));
      } else if (idiom == 1) {
        access(thread, any(2) ? GT_SHARED_LOAD : GT_SHARED_PEEK, element);
      } else if (idiom == 2) {
        access(thread, any(2) ? GT_SHARED_ATOMIC : GT_SHARED_PEEK, element);
      } else {
        access(thread, GT_SHARED_STORE, element, value);
        access(thread, GT_SHARED_LOAD, element);
      }
    }
  }

  void run() {
    Group group{buffer};
    for (Thread &thread : threads)
      gt_shadow_leave(&thread, &plan);
    while (!threads[0].has_ended()) {
      std::vector<uint32_t> running = {0, 1, 2, 3};
      while (!running.empty()) {
        auto chosen = running.begin() + any(running.size());
        bool can_go_on = true;
        for (uint32_t steps = 1U << any(7); steps && can_go_on; steps--)
          can_go_on = threads[*chosen].step(group);
        if (!can_go_on)
          running.erase(chosen);
      }
      for (Thread &thread : threads)
        thread.pass_barrier();
    }
  }

  uint32_t any(size_t count) { return random() % count; }
  uint32_t tally(uint32_t key, uint32_t word) { return buffer[gtc_first_tally(key) + word]; }

  std::mt19937 random{1};
  Buffer buffer;
  gt_shadow_plan plan{};
  std::vector<Thread> threads;
};

// More groups run than there are shadows, so each must be given back and cleared.
TEST_F(Shadow, CorrectGroupsGetNoReport) {
  for (unsigned group = 0; group < 4 * GTC_SHADOW_COUNT; group++) {
    start();
    write_all();
    for (unsigned epoch = 0; epoch < 2; epoch++) {
      for (uint32_t element = 0; element < ELEMENTS; element++)
        use_correctly(element);
      barrier();
    }
    run();
  }
  EXPECT_EQ(tally(RACE_KEYS + 1, GTC_COUNT), 0U);
  EXPECT_EQ(tally(UNWRITTEN_KEYS + 1, GTC_COUNT), 0U);
  EXPECT_EQ(buffer[GTC_NEXT_SHADOW], 4U * GTC_SHADOW_COUNT);
}

TEST_F(Shadow, EachRaceIsFoundWithBothItsSites) {
  const std::array<std::array<gt_shared_use, 2>, 4> races = {{{GT_SHARED_STORE, GT_SHARED_STORE},
                                                              {GT_SHARED_STORE, GT_SHARED_LOAD},
                                                              {GT_SHARED_STORE, GT_SHARED_ATOMIC},
                                                              {GT_SHARED_LOAD, GT_SHARED_ATOMIC}}};
  for (unsigned round = 0; round < 1000; round++) {
    buffer.clear();
    start();
    write_all();
    uint32_t first = any(THREADS);
    uint32_t second = (first + 1 + any(THREADS - 1)) % THREADS;
    access(first, races.at(round % races.size())[0], 3, 10, 2);
    access(second, races.at(round % races.size())[1], 3, 11, 3);
    run();
    bool is_at_first = tally(RACE_KEYS + 2, GTC_COUNT) != 0;
    ASSERT_EQ(tally(RACE_KEYS + (is_at_first ? 2 : 3), GTC_DETAILS), 3U) << round;
    ASSERT_EQ(tally(RACE_KEYS + (is_at_first ? 2 : 3), GTC_DETAILS + 1), is_at_first ? 3U : 2U);
  }
}

TEST_F(Shadow, AnEarlierGroupsStoreDoesNotCount) {
  for (unsigned group = 0; group < GTC_SHADOW_COUNT; group++) {
    start();
    write_all();
    run();
  }
  start();
  access(1, GT_SHARED_LOAD, 5);
  access(2, GT_SHARED_EXCHANGE, 4, 0, 2);
  access(2, GT_SHARED_LOAD, 4, 0, 2);
  run();
  EXPECT_EQ(tally(UNWRITTEN_KEYS + 1, GTC_COUNT), 1U);
  EXPECT_EQ(tally(UNWRITTEN_KEYS + 2, GTC_COUNT), 0U);
}

TEST_F(Shadow, AGroupThatRunsOutOfEpochsSaysSo) {
  start(GT_LARGEST_TAG);
  for (unsigned epoch = 0; epoch < 40; epoch++)
    write_all();
  run();
  EXPECT_EQ(tally(RACE_KEYS + 1, GTC_COUNT), 0U);
  EXPECT_EQ(buffer[GTC_OUT_OF_EPOCHS], 1U);
}

TEST_F(Shadow, AGroupThatFindsNoShadowSaysSo) {
  for (uint32_t i = 0; i < GTC_SHADOW_COUNT; i++)
    buffer[GTC_SHADOWS + i * GTC_SHADOW_WORDS + GTC_SHADOW_USERS] = 1;
  start();
  access(0, GT_SHARED_LOAD, 0);
  run();
  EXPECT_EQ(tally(UNWRITTEN_KEYS + 1, GTC_COUNT), 0U);
  EXPECT_EQ(buffer[GTC_WITHOUT_SHADOW], 1U);
}

} // namespace
