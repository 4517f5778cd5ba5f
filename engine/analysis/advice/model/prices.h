#pragma once

// What things cost, in cycles of one core. The figures are rough, and only have to rank schedules.

#include "engine/analysis/advice/model/evidence.h"

namespace lw::advising {

namespace price {
constexpr double loop_turn = 0.5;
constexpr double loop_entry = 6;
/// A lane that is loaded or stored alone: its index is taken out of one vector, and its value moved to or from another.
constexpr double lone_lane = 2.7;
constexpr double heap_allocation = 80;
constexpr double parallel_launch = 6000;
constexpr double parallel_task = 120;
constexpr double kernel_launch = 15'000;
constexpr double copy = 30'000;
constexpr double copied_byte = 0.25;
constexpr double device_byte = 0.008;
/// What a device fetches for a thread whose neighbours read elsewhere.
constexpr double device_segment_bytes = 64;
} // namespace price

/// How many registers a value takes.
double registers_of(Type type, const Processor& processor);
/// Of the node alone, without its operands. A load counts as dense.
double operation_cycles(Expr e, const Processor& processor);
/// What an access costs over and above a dense one.
double lane_cycles(const Counts::Access& access, Type type, const Processor& processor);
/// To bring one byte of a buffer of this size to the core, or to write it back.
double byte_cycles(double buffer_bytes, const Processor& processor);

} // namespace lw::advising
