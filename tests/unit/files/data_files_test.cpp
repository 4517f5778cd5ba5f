#include "app/files/data_files.h"

#include "engine/live/system/files.h"
#include "tests/support/scratch.h"

#include <gmock/gmock.h>
#include <png.h>

#include <array>
#include <cmath>
#include <numeric>

namespace lw {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Type u8 = Type::unsigned_int(8);
constexpr Type u16 = Type::unsigned_int(16);

std::shared_ptr<Array> counting(Type type, const Shape& shape, double first = 0) {
    std::vector<double> values(element_count(shape));
    std::iota(values.begin(), values.end(), first);
    return array_of(type, shape, values);
}

std::string npy_file(const std::string& header, const std::string& data, char version = 1) {
    const std::string size = std::string{static_cast<char>(header.size())} + std::string(version == 1 ? 1 : 3, '\0');
    return "\x93NUMPY"s + version + '\0' + size + header + data;
}

class DataFiles : public testing::Test {
protected:
    SharedArray read(std::string_view bytes) { return read_data_file(scratch_.write("data", bytes)).array; }
    std::string written(const std::string& name, const Array& array) {
        write_data_file(scratch_.path(name), array);
        return read_file(scratch_.path(name));
    }
    void expect_unreadable(std::string_view bytes, const std::string& cause) {
        EXPECT_THAT([&] { read(bytes); }, ThrowsMessage<DataError>(HasSubstr(cause)));
    }

    Scratch scratch_;
};

TEST_F(DataFiles, NpyIsWrittenAsNumPyExpects) {
    const std::string bytes = written("a.npy", *counting(u16, {{5, 3}, {-1, 2}}, 256));
    EXPECT_EQ(bytes.substr(0, 10), "\x93NUMPY\x01\x00\x76\x00"s);
    EXPECT_THAT(bytes, HasSubstr("{'descr': '<u2', 'fortran_order': False, 'shape': (2, 3, )}"));
    EXPECT_EQ(bytes.substr(127, 5), "\n\x00\x01\x01\x01"s);
}

TEST_F(DataFiles, NpyKeepsEveryTypeAndAnyNumberOfDimensions) {
    for (const Type type : {Type::boolean(), u8, Type::signed_int(16), Type::unsigned_int(64), Type::floating(64)}) {
        for (const Shape& shape : {Shape{}, Shape{{0, 5}}, Shape{{0, 2}, {0, 1}, {0, 3}, {0, 2}}}) {
            const SharedArray array = counting(type, shape);
            const SharedArray back = read(written("a.NPY", *array));
            EXPECT_EQ(back->type(), type);
            EXPECT_EQ(back->shape(), shape);
            EXPECT_EQ(values_of(*back), values_of(*array));
        }
    }
}

TEST_F(DataFiles, NpyMayBeInFortranOrderBigEndianOrALaterVersion) {
    const SharedArray transposed =
        read(npy_file("{'descr': '|u1', 'fortran_order': True, 'shape': (2, 3), }", "\1\4\2\5\3\6"));
    EXPECT_EQ(transposed->shape(), (Shape{{0, 3}, {0, 2}}));
    EXPECT_THAT(values_of(*transposed), ElementsAre(1, 2, 3, 4, 5, 6));
    EXPECT_THAT(values_of(*read(npy_file(R"({"descr":">i2","fortran_order":False,"shape":(2,)})", "\1\2\xFF\xFE", 3))),
                ElementsAre(258, -2));
    EXPECT_THAT(values_of(*read(npy_file("{'descr': '|b1', 'fortran_order': False, 'shape': (2,)}", "\0\7"s))),
                ElementsAre(0, 1));
}

TEST_F(DataFiles, NpyThatCannotBeUsedIsRefusedWithItsCause) {
    expect_unreadable(npy_file("{'descr': '<f2', 'fortran_order': False, 'shape': (1,)}", "ab"), "'f2'");
    expect_unreadable(npy_file("{'descr': [('a', '<i4')], 'fortran_order': False, 'shape': (1,)}", "abcd"), "records");
    expect_unreadable(npy_file("{'descr': '|u1', 'fortran_order': False, 'shape': (-1,)}", ""), "'-1'");
    expect_unreadable(npy_file("{'descr': '<f8', 'fortran_order': False, 'shape': (2000000000, 2000000000, 9)}", ""),
                      "cut short");
    expect_unreadable(npy_file("{'descr': '|u1'}", ""), "fortran_order");
    expect_unreadable(npy_file("{}", "", 9), "version 9");
    expect_unreadable("", "is empty");
}

TEST_F(DataFiles, AFileThatIsCutShortIsNeverReadInPart) {
    const SharedArray array = counting(u8, {{0, 9}, {0, 9}, {0, 3}});
    // Only what follows the last pixel of a picture may be missing.
    for (const auto& [name, trailer] : {std::pair{"a.npy", 0}, {"a.png", 12}, {"a.jpg", 2}}) {
        const std::string bytes = written(name, *array);
        for (size_t size = 0; size + trailer < bytes.size(); size++) {
            EXPECT_THROW(read(bytes.substr(0, size)), DataError) << name << " cut to " << size;
        }
    }
}

TEST_F(DataFiles, PngKeepsEightAndSixteenBitsAndEveryChannel) {
    for (const Type type : {u8, u16}) {
        for (int channels = 1; channels <= 4; channels++) {
            const SharedArray array = counting(type, {{0, 3}, {0, 2}, {0, channels}}, type == u8 ? 200 : 60000);
            EXPECT_EQ(write_data_file(scratch_.path("a.png"), *array), "");
            const DataFile back = read_data_file(scratch_.path("a.png"));
            EXPECT_TRUE(back.is_picture);
            EXPECT_EQ(back.array->type(), type);
            EXPECT_EQ(values_of(*back.array), values_of(*array));
        }
    }
}

TEST_F(DataFiles, PngFromAnotherWriterHasItsColoursAndByteOrder) {
    const std::string path = scratch_.path("a.png");
    const std::array<uint8_t, 6> palette{1, 2, 3, 40, 50, 60};
    const std::array<uint8_t, 2> indices{1, 0};
    png_image indexed{.version = PNG_IMAGE_VERSION,
                      .width = 2,
                      .height = 1,
                      .format = PNG_FORMAT_RGB_COLORMAP,
                      .colormap_entries = 2};
    ASSERT_TRUE(png_image_write_to_file(&indexed, path.c_str(), 0, indices.data(), 0, palette.data()));
    EXPECT_THAT(values_of(*read_data_file(path).array), ElementsAre(40, 1, 50, 2, 60, 3));

    const std::array<uint16_t, 2> greys{0x0102, 0xFF00};
    png_image deep{.version = PNG_IMAGE_VERSION, .width = 2, .height = 1, .format = PNG_FORMAT_LINEAR_Y};
    ASSERT_TRUE(png_image_write_to_file(&deep, path.c_str(), 0, greys.data(), 0, nullptr));
    EXPECT_THAT(values_of(*read_data_file(path).array), ElementsAre(0x0102, 0xFF00));
}

TEST_F(DataFiles, JpegKeepsAColourNearly) {
    const SharedArray back = read(written("a.JPEG", *array_of(u8, {{0, 1}, {0, 1}, {0, 3}}, {200, 100, 30})));
    EXPECT_THAT(values_of(*back), testing::Pointwise(testing::DoubleNear(3), {200.0, 100.0, 30.0}));
}

TEST_F(DataFiles, AConversionToAPictureIsStated) {
    const SharedArray floats = array_of(Type::floating(32), {{0, 5}, {0, 1}}, {0, 1, 2, -1, std::nan("")});
    EXPECT_EQ(write_data_file(scratch_.path("a.png"), *floats),
              "from float32 (0 to 1) to uint16 (0 to 65535), which clips 3 of its 5 values");
    EXPECT_THAT(values_of(*read_data_file(scratch_.path("a.png")).array), ElementsAre(0, 65535, 65535, 0, 0));
    EXPECT_EQ(write_data_file(scratch_.path("a.jpg"), *counting(u16, {{0, 2}, {0, 2}})),
              "from uint16 (0 to 65535) to uint8 (0 to 255)");
}

TEST_F(DataFiles, AShapeThatIsNoPictureIsRefused) {
    EXPECT_THROW(check_writable("a.png", {{0, 4}}), DataError);
    EXPECT_THROW(check_writable("a.png", {{0, 3}, {0, 64}, {0, 64}}), DataError);
    EXPECT_THROW(check_writable("a.jpg", {{0, 8}, {0, 8}, {0, 4}}), DataError);
}

TEST_F(DataFiles, WritingKeepsLinksAndPermissionsAndLeavesNoDraft) {
    namespace fs = std::filesystem;
    const std::string real = scratch_.write("real.npy", "old");
    fs::permissions(real, fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink(real, scratch_.path("link.npy"));
    write_data_file(scratch_.path("link.npy"), *counting(u8, {{0, 2}}));
    EXPECT_THAT(values_of(*read_data_file(real).array), ElementsAre(0, 1));
    EXPECT_EQ(fs::status(real).permissions(), fs::perms::owner_read | fs::perms::owner_write);
    EXPECT_EQ(std::distance(fs::directory_iterator(scratch_.path()), {}), 2);
}

} // namespace
} // namespace lw
