#include "engine/live/array.h"
#include "engine/live/bindings/numbers.h"
#include "views/inputs/number_setting.h"

#include <gtest/gtest.h>

namespace lw::inputs {
namespace {

NumberSetting setting_of(Type type, const char* value, const char* min = nullptr, const char* max = nullptr) {
    const auto limit = [&](const char* text) { return text ? std::optional(parse_scalar(type, text)) : std::nullopt; };
    return {parse_scalar(type, value), parse_scalar(type, value), limit(min), limit(max)};
}

std::string ends_of(const NumberSetting& setting) {
    const SliderScale scale(setting);
    return to_binding(scale.value_at(0)) + ".." + to_binding(scale.value_at(scale.last()));
}

TEST(SliderScale, GivesShortRisingNumbersThatMeetTheLimitsExactly) {
    for (const int bits : {32, 64}) {
        const NumberSetting setting = setting_of(Type::floating(bits), "1.4", "0.3", "2.001");
        const SliderScale scale(setting);
        EXPECT_EQ(ends_of(setting), "0.3..2.001");
        EXPECT_EQ(scale.value_at(scale.position_of(setting.value)), setting.value);
        for (int position = 1; position <= scale.last(); ++position) {
            EXPECT_TRUE(is_below(scale.value_at(position - 1), scale.value_at(position)));
            EXPECT_LE(to_binding(scale.value_at(position)).size(), 5);
        }
    }
}

TEST(SliderScale, StepsThroughEveryIntegerOfASmallRange) {
    const SliderScale scale(setting_of(Type::signed_int(32), "6", "3", "10"));
    EXPECT_EQ(scale.last(), 7);
    EXPECT_EQ(scale.value_at(4).payload, 7);
}

TEST(SliderScale, GuessesWhatIsNotDeclared) {
    EXPECT_EQ(ends_of(setting_of(Type::floating(32), "0.5")), "0..1");
    EXPECT_EQ(ends_of(setting_of(Type::floating(32), "0")), "-1..1");
    EXPECT_EQ(ends_of(setting_of(Type::unsigned_int(16), "1024")), "0..5000");
    EXPECT_EQ(ends_of(setting_of(Type::unsigned_int(16), "60000")), "0..65535");
    EXPECT_EQ(ends_of(setting_of(Type::signed_int(8), "-3")), "-128..127");
    EXPECT_EQ(ends_of(setting_of(Type::signed_int(32), "20", "1", "2147483647")), "1..50");

    NumberSetting typed_beyond = setting_of(Type::signed_int(32), "4");
    typed_beyond.value.payload = 700;
    EXPECT_EQ(ends_of(typed_beyond), "0..700");
}

TEST(SliderScale, StaysOrderlyAtTheEndsOfEveryType) {
    for (const Type type : {Type::unsigned_int(64), Type::signed_int(64), Type::floating(32), Type::floating(64)}) {
        for (const Scalar value : {Scalar::lowest(type), Scalar::highest(type)}) {
            const SliderScale scale({value, value});
            EXPECT_GT(scale.last(), 0) << to_binding(value);
            EXPECT_TRUE(is_below(scale.value_at(0), scale.value_at(scale.last()))) << to_binding(value);
        }
    }
}

TEST(NumberSetting, RefusesWhatItsTypeOrLimitsDo) {
    const NumberSetting setting = setting_of(Type::unsigned_int(8), "6", "3", "10");
    EXPECT_EQ(setting.read("10").payload, 10);
    for (const char* text : {"2", "11", "4.5", "260", "six", ""}) {
        EXPECT_THROW(setting.read(text), DataError) << text;
    }
}

} // namespace
} // namespace lw::inputs
