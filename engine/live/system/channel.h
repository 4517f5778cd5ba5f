#pragma once

#include "engine/live/system/descriptor.h"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace lw {

/// One end of a byte stream that carries whole messages. Shared memory travels beside the bytes, as descriptors.
class Channel {
public:
    struct Frame {
        std::string bytes;
        std::vector<Descriptor> attachments;
    };

    explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

    /// False if the other end is gone or takes nothing more.
    bool send(std::string_view bytes, std::span<const int> attachments = {});
    /// Waits for a message. Gives nothing if the other end is gone.
    std::optional<Frame> receive();
    /// To poll for a message.
    int descriptor() const { return socket_.get(); }

private:
    bool send_bytes(std::string_view bytes);
    bool receive_bytes(char* into, size_t count);
    bool send_attachment(int descriptor);
    Descriptor receive_attachment();

    Descriptor socket_;
};

} // namespace lw
