// How the lanes of a wave share one atomic.
//
// Core Vulkan does not promise that lanes which part at a branch ever meet again, or with whom. So
// all that is assumed here is that wave operations with no branch between them see the same lanes.

// The lanes that are together leave such a loop together. That costs a GPU nothing, and Mesa 22's
// lavapipe loses what a lane that left early had loaded. A lane that is done stays only while one
// that is not runs beside it.
#define GTS_WHILE(condition) while (WaveActiveAnyTrue(condition)) if (condition)

// How often a lane looks for another wave's work before it does that work itself.
enum { PATIENCE = 64 };

// The lanes that can share an atomic: all if they agree on `key`, and otherwise each alone.
inline Company sharing(uint key) {
  bool agree = WaveActiveAllTrue(key == from_first_lane(key));
  Company lanes = company();
  lanes.count = agree ? lanes.count : 1;
  lanes.before = agree ? lanes.before : 0;
  return lanes;
}

// Adds `value`, which is the same in all lanes, to a word for each.
inline void add_together(uint index, uint value) {
  Company lanes = sharing(index);
  if (lanes.before == 0)
    fetch_add(index, lanes.count * value);
}

// Whether the lanes that `parted` are together again, agree on `key`, and all have `is_well`.
inline bool have_met(Company parted, uint key, bool is_well) {
  Company met = company();
  uint faults = (key ^ from_first_lane(key)) | (met.count ^ parted.count) |
                (met.before ^ parted.before) | uint(!is_well);
  return WaveActiveAllTrue(faults == 0);
}

struct Ticket {
  uint number;  // what fetch_add(counter, step) would have given this lane
  uint surplus; // how many further tickets it holds, drawn for lanes that did not come for them
};

// The first lane draws for its company. If the same lanes then meet again, they share out the
// tickets. If not, each of the others draws its own, and the first must give back its surplus.
inline Ticket draw_ticket(Company parted, uint counter, uint step) {
  uint drawn = 0;
  if (parted.before == 0)
    drawn = fetch_add(counter, parted.count * step);

  uint first = from_first_lane(drawn);
  bool is_shared = have_met(parted, counter, true);
  if (!is_shared && parted.before != 0)
    drawn = fetch_add(counter, step);

  Ticket ticket;
  ticket.number = is_shared ? first + parted.before * step : drawn;
  ticket.surplus = !is_shared && parted.before == 0 ? parted.count - 1 : 0;
  return ticket;
}
