#include "engine/live/system/channel.h"

#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>

namespace lw {
namespace {

struct FrameHeader {
    uint32_t bytes = 0;
    uint32_t attachments = 0;
};

/// One byte of the stream, with room for a descriptor to ride on it.
struct Carrier {
    Carrier() {
        message.msg_iov = &vector;
        message.msg_iovlen = 1;
        message.msg_control = control.data();
        message.msg_controllen = control.size();
    }

    char byte = 0;
    iovec vector{&byte, 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr message{};
};

} // namespace

bool Channel::send(std::string_view bytes, std::span<const int> attachments) {
    const FrameHeader header{static_cast<uint32_t>(bytes.size()), static_cast<uint32_t>(attachments.size())};
    std::string frame(reinterpret_cast<const char*>(&header), sizeof header);
    frame += bytes;
    return send_bytes(frame) &&
           std::ranges::all_of(attachments, [&](int descriptor) { return send_attachment(descriptor); });
}

std::optional<Channel::Frame> Channel::receive() {
    FrameHeader header;
    if (!receive_bytes(reinterpret_cast<char*>(&header), sizeof header)) {
        return std::nullopt;
    }
    Frame frame{std::string(header.bytes, '\0')};
    if (!receive_bytes(frame.bytes.data(), frame.bytes.size())) {
        return std::nullopt;
    }
    while (frame.attachments.size() < header.attachments) {
        if (!frame.attachments.emplace_back(receive_attachment())) {
            return std::nullopt;
        }
    }
    return frame;
}

bool Channel::send_bytes(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t sent = TEMP_FAILURE_RETRY(::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL));
        if (sent <= 0) {
            return false;
        }
        bytes.remove_prefix(sent);
    }
    return true;
}

bool Channel::receive_bytes(char* into, size_t count) {
    for (size_t done = 0; done < count;) {
        const ssize_t received = TEMP_FAILURE_RETRY(recv(socket_.get(), into + done, count - done, 0));
        if (received <= 0) {
            return false;
        }
        done += received;
    }
    return true;
}

bool Channel::send_attachment(int descriptor) {
    Carrier carrier;
    cmsghdr* control = CMSG_FIRSTHDR(&carrier.message);
    control->cmsg_level = SOL_SOCKET;
    control->cmsg_type = SCM_RIGHTS;
    control->cmsg_len = CMSG_LEN(sizeof descriptor);
    std::memcpy(CMSG_DATA(control), &descriptor, sizeof descriptor);
    return TEMP_FAILURE_RETRY(sendmsg(socket_.get(), &carrier.message, MSG_NOSIGNAL)) == 1;
}

Descriptor Channel::receive_attachment() {
    Carrier carrier;
    int descriptor = -1;
    if (TEMP_FAILURE_RETRY(recvmsg(socket_.get(), &carrier.message, MSG_CMSG_CLOEXEC)) == 1) {
        if (const cmsghdr* control = CMSG_FIRSTHDR(&carrier.message)) {
            std::memcpy(&descriptor, CMSG_DATA(control), sizeof descriptor);
        }
    }
    return Descriptor(descriptor);
}

} // namespace lw
