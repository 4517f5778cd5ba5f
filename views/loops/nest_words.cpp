#include "views/loops/nest_words.h"

#include "views/common/text/format.h"
#include "views/verdict/verdict.h"

#include <QStringList>

namespace lw {

QString fold_text(const Nest::Allocation& storage) {
    return storage.folded_from ? QString("folded from %1").arg(*storage.folded_from) : "folded";
}

QString home_word(const Nest::Allocation& storage) {
    constexpr const char* words[] = {"", "device", "both sides", "shared", "registers"};
    return words[static_cast<int>(storage.home)];
}

QString shape_text(const Nest::Allocation& storage) {
    return qt(storage.type + " " + extents_text(storage.extents)).trimmed();
}

QString describe_item(const NestLayout::Item& item, const NestTimes& times) {
    const Nest::Node& node = *item.node;
    if (item.kind == NestLayout::Kind::Tag) {
        return qt(std::string(item.inlined)) + " is inlined into " + qt(node.name);
    }
    QStringList lines;
    if (const auto* loop = node.as<Nest::Loop>()) {
        const LoopWords words = loop_words(node, NestLayout::Kind::Frame);
        lines << QString("%1 %2 %3, a loop of %4").arg(words.keyword, words.name, words.trips, qt(node.name));
        lines << (loop->trips || node.skipped ? qt(loop_remark(*loop)) : "the trip count depends on the data");
        if (loop->trips && loop->block_extent > loop->trips) {
            lines << QString("the block has %1 threads along this axis").arg(*loop->block_extent);
        }
        lines << (loop->points ? format_count(*loop->points, "point") + " in all" : "");
    } else if (const auto* storage = node.as<Nest::Allocation>()) {
        lines << QString("Storage of %1: %2").arg(qt(node.name), shape_text(*storage));
        lines << (storage->bytes ? format_bytes(*storage->bytes) : "the size depends on the data");
        lines << (storage->folded ? "a ring, " + fold_text(*storage) : storage->callers ? "the caller's buffer" : "");
        lines << qt(home_remark(*storage)) << qt(list_text(storage->notes));
    } else if (const auto* kernel = node.as<Nest::Kernel>()) {
        lines << qt("The kernel of " + node.name) << qt(list_text(launch_clauses(*kernel)));
        lines << "The device times it as a whole";
    } else if (const auto* barrier = node.as<Nest::Barrier>()) {
        lines << "Each thread of the block waits here for the others, and then sees what they have written";
        lines << (barrier->fences_device_memory ? "to shared and to device memory" : "to shared memory");
    } else if (const auto* copy = node.as<Nest::Copy>()) {
        lines << qt(node.name + " is copied " + std::string(copy_direction(*copy)));
        lines << (copy->bytes ? format_bytes(*copy->bytes) : "the size depends on the data");
        lines << (copy->outside_total ? "Timed runs find their inputs on the device and leave their outputs there"
                                      : "");
    } else if (const auto* branch = node.as<Nest::Branch>()) {
        lines << qt(branch->keyword + " " + branch->condition);
        lines << qt("A specialization of " + node.name + ", " + std::string(branch_remark(*branch)) +
                    " with the current size and inputs");
        lines << (branch->failure ? qt("The run stops here: " + *branch->failure) : "");
    } else if (const auto* mark = node.as<Nest::Mark>()) {
        lines << qt(mark->keyword + ": " + mark->text);
    } else if (const auto* compute = node.as<Nest::Compute>()) {
        lines << qt(node.name) + " " + qt(compute->remark);
        for (const Nest::Mark& mark : compute->marks) {
            lines << qt(mark.keyword + ": " + mark.text);
        }
    }
    if (const NestTimes::Row* row = times.find(item.timed ? *item.timed : node); row && row->ms > 0 && !times.stale) {
        lines << format_time(row->ms) + ", " +
                     (row->apart ? "apart from the total" : format_share(row->share) + " of the run");
        if (const TimeChange* change = times.change_of(node)) {
            lines << "Against the baseline: " + verdict_text(*change);
        }
    }
    lines.removeAll("");
    return lines.join('\n');
}

} // namespace lw
