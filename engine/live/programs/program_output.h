#pragma once

#include "engine/live/session.h"

#include <stop_token>

namespace lw {

/// How far a document's host code is followed.
enum class OutputExtent : uint8_t {
    /// Up to the chosen pipeline.
    BeforeChosen,
    /// And that one's trace. What it prints comes of its real run.
    WithChosen,
    Whole,
};

/// What the host code prints, with the loop nests that it asks for and the lines and traces of the pipelines that it
/// runs, each in its place. It is capped. The Stmt interpreter runs those pipelines, so it needs no worker. Any thread
/// but the window's may call it. Throws Cancelled.
std::string program_output(const Request& request, const SessionOptions& options, OutputExtent extent,
                           const std::stop_token& stop = {});

/// Cuts a text that has reached the cap, and says so in its last line.
std::string capped_output(std::string text);

} // namespace lw
