#include "views/loops/nest_subject.h"

#include "views/common/selection/roster.h"

namespace lw {
namespace {

NestSubject::Kind subject_kind(const Nest::Node& node) {
    if (node.as<Nest::Loop>()) {
        return NestSubject::Kind::Loop;
    }
    if (node.as<Nest::Compute>() || node.as<Nest::Kernel>()) {
        return NestSubject::Kind::Stage;
    }
    return node.as<Nest::Allocation>() ? NestSubject::Kind::Storage : NestSubject::Kind::Other;
}

} // namespace

FuncId func_named(std::string_view name, const Roster& roster) {
    for (FuncId func{0}; func.index < roster.funcs.size(); func.index++) {
        if (roster.funcs[func].name == name) {
            return func;
        }
    }
    return {};
}

NestSubject subject_of(const NestLayout::Item& item, const Roster& roster) {
    if (item.kind == NestLayout::Kind::Tag) {
        return {NestSubject::Kind::Inlined, item.node, func_named(item.inlined, roster)};
    }
    return {subject_kind(*item.node), item.node, item.node->func};
}

std::vector<std::string> places_meant(const NestLayout& layout, int item, const NestSubject& dragged) {
    const bool is_loop = dragged.kind == NestSubject::Kind::Loop;
    std::vector<std::string> keys;
    for (; item >= 0; item = layout.items[item].parent) {
        const Nest::Node& node = *layout.items[item].node;
        const bool is_own = !is_loop && node.func == dragged.func;
        if (node.as<Nest::Loop>() && !is_own) {
            keys.push_back(node.key);
            return keys;
        }
        if (layout.items[item].kind == NestLayout::Kind::Card && !is_own && !is_loop) {
            keys.push_back(node.key);
            // To let an inlined Func go where it was picked up is to think better of it.
            if (&node == dragged.node) {
                return keys;
            }
        }
    }
    if (!is_loop) {
        keys.emplace_back();
    }
    return keys;
}

} // namespace lw
