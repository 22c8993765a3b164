#include "card.h"

#include <inttypes.h>

/* These come from the card's data sheet: 1.755 GHz, four instructions a cycle in a multiprocessor,
 * four cycles before a result can be used, and 256 KiB of near cache in sectors of 32 bytes. */
#define ISSUE_NS (1 / 1.755 / 4)
#define INSTRUCTION_NS (4 / 1.755)
enum { SECTOR = 32, NEAR_SECTORS = (256 << 10) / SECTOR };

/* These are fitted to the measured rows of tools/bench/costs.hip, and to nothing else. */
#define LAUNCH_NS 6500.0
#define ROUND_TRIP_NS 170.0
#define RELEASE_NS 420.0 /* on top of the round trip */
#define FENCE_NS 600.0
#define PORT_NS 0.9    /* for each sector that a multiprocessor asks for */
#define UPDATE_NS 0.7  /* in a slice, for each lane's read-modify-write */
#define ACCESS_NS 0.14 /* in a slice, for each sector that is loaded or stored */
enum { SLICES = 80, SLICE_SPAN = 512 };

enum { PAGE = 4096 };
enum { TALLIES = 1 << 16, BUSIEST = 3 };

typedef struct multiprocessor {
  double issue_free_at, port_free_at;
  uint64_t near_sectors[NEAR_SECTORS];
} multiprocessor;

/* How long a word has kept its slice busy. */
typedef struct tally {
  uint64_t address;
  double busy;
} tally;

struct gt_card {
  multiprocessor multiprocessors[GT_MULTIPROCESSORS];
  double slice_free_at[SLICES];
  tally tallies[TALLIES];
  GHashTable *pages; /* the card's number for each of the host's, from 1 */
  uint64_t first_page;
};

gt_card *gt_create_card(uint32_t seed) {
  gt_card *card = g_new0(gt_card, 1);
  card->pages = g_hash_table_new(NULL, NULL);
  card->first_page = (uint64_t)seed << 20;
  return card;
}

void gt_destroy_card(gt_card *card) {
  g_hash_table_unref(card->pages);
  g_free(card);
}

/* The host's addresses differ from run to run, so the card numbers pages as they are first used. */
static uint64_t card_address(gt_card *card, uint64_t address) {
  void *page = GSIZE_TO_POINTER(address / PAGE); /* NOLINT(performance-no-int-to-ptr) */
  unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(card->pages, page));
  if (!number) {
    number = g_hash_table_size(card->pages) + 1;
    g_hash_table_insert(card->pages, page, GUINT_TO_POINTER(number));
  }
  return (card->first_page + number) * PAGE + address % PAGE;
}

static uint32_t scatter(uint64_t number) {
  number = (number ^ number >> 15) * UINT64_C(0x9e3779b97f4a7c15);
  return (uint32_t)((number ^ number >> 29) * UINT64_C(0xbf58476d1ce4e5b9) >> 32);
}

/* Joins a queue, and gives the time at which the request has been served. */
static double serve(double *free_at, double now, double duration) {
  *free_at = MAX(*free_at, now) + duration;
  return *free_at;
}

/* Words that meet in the table wear each other down, so the busy ones are those that stay. */
static void add_to_tally(gt_card *card, uint64_t address, double busy) {
  tally *entry = &card->tallies[scatter(card_address(card, address)) % TALLIES];
  entry->busy += entry->address == address ? busy : -busy;
  if (entry->busy < 0)
    *entry = (tally){address, -entry->busy};
}

static double use_slice(gt_card *card, double now, uint64_t address, double duration) {
  uint32_t slice = scatter(card_address(card, address) / SLICE_SPAN) % SLICES;
  return serve(&card->slice_free_at[slice], now, duration);
}

static double use_port(gt_card *card, uint32_t number, double now) {
  return serve(&card->multiprocessors[number].port_free_at, now, PORT_NS);
}

double gt_card_compute(gt_card *card, uint32_t number, double now, uint64_t instructions) {
  double issued =
      serve(&card->multiprocessors[number].issue_free_at, now, (double)instructions * ISSUE_NS);
  return MAX(issued, now + (double)instructions * INSTRUCTION_NS);
}

double gt_card_access(gt_card *card, uint32_t number, double now, uint64_t address, bool waits) {
  uint64_t sector = card_address(card, address) / SECTOR;
  uint64_t *near = &card->multiprocessors[number].near_sectors[sector % NEAR_SECTORS];
  if (*near == sector)
    return now;
  *near = sector;
  double sent = use_port(card, number, now);
  double served = use_slice(card, now, address, ACCESS_NS);
  return waits ? MAX(sent, served) + ROUND_TRIP_NS : now;
}

static bool is_first_in_sector(const gt_wave *wave, uint64_t lane) {
  GT_FOR_LANES (other, wave->ready & ((UINT64_C(1) << lane) - 1)) {
    if (wave->lanes[other].value / SECTOR == wave->lanes[lane].value / SECTOR)
      return false;
  }
  return true;
}

static double serve_lane(gt_card *card, uint32_t number, double now, const gt_wave *wave,
                         uint64_t lane) {
  const gt_lane *each = &wave->lanes[lane];
  bool updates = each->operation == GT_WAVE_ATOMIC_UPDATE;
  bool is_first = is_first_in_sector(wave, lane);
  if (!is_first && (!updates || each->selector & GT_ATOMIC_COMBINES))
    return now;
  double duration = updates ? UPDATE_NS : ACCESS_NS;
  add_to_tally(card, each->value, duration);
  double sent = is_first ? use_port(card, number, now) : now;
  double served = use_slice(card, now, each->value, duration);
  return MAX(sent, served) + ROUND_TRIP_NS;
}

double gt_card_atomic(gt_card *card, uint32_t number, double now, const gt_wave *wave) {
  uint64_t traits = wave->lanes[__builtin_ctzll(wave->ready)].selector;
  double done = now;
  GT_FOR_LANES (lane, wave->ready) {
    double served = traits & GT_ATOMIC_NEAR
                        ? gt_card_access(card, number, now, wave->lanes[lane].value, true)
                        : serve_lane(card, number, now, wave, lane);
    done = MAX(done, served);
  }
  return (traits & GT_ATOMIC_AWAITED ? done : now) + (traits & GT_ATOMIC_RELEASES ? RELEASE_NS : 0);
}

double gt_card_pause(double now) { return now + FENCE_NS; }

double gt_card_finish(const gt_card *card, double now) {
  for (size_t i = 0; i < SLICES; i++)
    now = MAX(now, card->slice_free_at[i]);
  for (size_t i = 0; i < GT_MULTIPROCESSORS; i++)
    now = MAX(now, card->multiprocessors[i].port_free_at);
  return LAUNCH_NS + now;
}

static int busiest_first(const void *a, const void *b) {
  const tally *first = a;
  const tally *second = b;
  return (first->busy < second->busy) - (first->busy > second->busy);
}

char *gt_describe_busiest_words(const gt_card *card) {
  g_autofree tally *sorted = g_memdup2(card->tallies, sizeof card->tallies);
  qsort(sorted, TALLIES, sizeof *sorted, busiest_first);
  GString *text = g_string_new(sorted[0].busy > 0 ? "" : "none");
  for (size_t i = 0; i < BUSIEST && sorted[i].busy > 0; i++)
    g_string_append_printf(text, "%s%#" PRIx64 " for %.1f us", i ? ", " : "", sorted[i].address,
                           sorted[i].busy / 1000);
  return g_string_free(text, false);
}
