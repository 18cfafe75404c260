// Segments a picture that does not fit in memory, in strips, and leaves no seam between them.
//
//     strips WIDTH REGION_SIZE PICTURE.rgb LABELS.i32
//
// Both files are raw rows: of 8-bit RGB, and of 32-bit labels. The picture is read twice. First a
// survey of all strips finds one scale. Then each strip is segmented alone, and the regions along
// its seam with the strip before are segmented again. Only a strip and the rim of the one
// before are in memory.
#include <cmath>
#include <fstream>
#include <iostream>
#include <set>
#include <superpix.hpp>

namespace {

/// Some rows of the picture, and the labels of those that have been segmented.
struct Rows {
    size_t width;
    std::vector<uint8_t> pixels{};
    std::vector<int32_t> labels{};

    size_t height() const { return pixels.size() / (3 * width); }

    /// The rows from `top` to before `bottom`.
    superpix::Image image(size_t top, size_t bottom, const superpix::Scale &scale) const {
        superpix::Image rows(&pixels[3 * width * top], width, bottom - top, 0, SPX_FORMAT_RGB);
        superpix::set_scale(rows, scale);
        return rows;
    }

    std::set<int32_t> labels_in(size_t row) const {
        return {labels.data() + width * row, labels.data() + width * (row + 1)};
    }

    void append(std::istream &file, size_t rows) {
        const size_t start = pixels.size(), bytes = 3 * width * rows;
        pixels.resize(start + bytes);
        labels.resize(pixels.size() / 3);
        file.read(reinterpret_cast<char *>(&pixels[start]), std::streamsize(bytes));
    }

    /// Writes the labels of the first rows, and forgets those rows.
    void flush(std::ostream &file, size_t rows) {
        const auto count = ptrdiff_t(width * rows);
        file.write(reinterpret_cast<const char *>(labels.data()), 4 * count);
        labels.erase(labels.begin(), labels.begin() + count);
        pixels.erase(pixels.begin(), pixels.begin() + 3 * count);
    }
};

/// The regions that touch the seam below the first `rim` rows, and lie wholly inside the window of
/// twice so many.
std::vector<int32_t> regions_on_seam(const Rows &held, size_t rim) {
    std::set<int32_t> chosen = held.labels_in(rim - 1);
    chosen.merge(held.labels_in(rim));
    for (const size_t row : {size_t{0}, 2 * rim - 1})
        for (const int32_t label : held.labels_in(row)) chosen.erase(label);
    return {chosen.begin(), chosen.end()};
}

int32_t segment_in_strips(size_t width, double region_size, std::istream &in, std::ostream &out) {
    const auto bytes = size_t(in.seekg(0, std::ios::end).tellg());
    if (width == 0 || width > bytes / 3 || bytes % (3 * width) != 0)
        throw std::runtime_error("the picture does not hold whole rows of this width");
    if (!(region_size >= 1 && region_size <= 1000))
        throw std::runtime_error("the region size must lie between 1 and 1000");

    // A rim holds nearly every region that touches a seam. Borders favour the lines of the methods'
    // grids, so its depth is no multiple of 2 or 3.
    const size_t rim = 6 * size_t(std::ceil(region_size * 2 / 3)) + 1;
    const size_t height = bytes / (3 * width), strips = std::max<size_t>(height / (6 * rim), 1);
    const auto rows_of = [&](size_t strip) { return (height + strip) / strips; };
    const auto options = superpix::Options::with_region_size(region_size);
    superpix::Workspace workspace;

    superpix::Scale scale;
    in.seekg(0);
    for (size_t strip = 0; strip < strips; strip++) {
        Rows rows{width};
        rows.append(in, rows_of(strip));
        const superpix::Scale none;
        superpix::survey(rows.image(0, rows.height(), none), workspace, scale).value();
    }

    int32_t count = 0;
    Rows held{width};
    in.seekg(0);
    for (size_t strip = 0; strip < strips; strip++) {
        const size_t top = held.height(), pixels = width * rows_of(strip);
        held.append(in, rows_of(strip));
        int32_t *labels = &held.labels[width * top];
        const superpix::Image image = held.image(top, held.height(), scale);
        const size_t found = superpix::segment(image, options, workspace, {labels, pixels}).value();
        if (found > size_t(INT32_MAX - count)) throw std::runtime_error("too many regions");
        for (size_t i = 0; i < pixels; i++) labels[i] += count;
        count += int32_t(found);

        if (strip > 0)
            superpix::resegment(held.image(0, 2 * rim, scale), options, workspace,
                                {held.labels.data(), 2 * rim * width}, regions_on_seam(held, rim))
                .value();
        held.flush(out, held.height() - (strip + 1 < strips ? rim : 0));
    }
    return count;
}

}  // namespace

int main(int count, char **arguments) try {
    if (count != 5) throw std::runtime_error("usage: WIDTH REGION_SIZE PICTURE.rgb LABELS.i32");
    std::ifstream in(arguments[3], std::ios::binary);
    if (!in) throw std::runtime_error(std::string("cannot open ") + arguments[3]);
    std::ofstream out(arguments[4], std::ios::binary);
    if (!out) throw std::runtime_error(std::string("cannot create ") + arguments[4]);
    in.exceptions(std::ios::failbit | std::ios::badbit);
    out.exceptions(std::ios::failbit | std::ios::badbit);

    const size_t width = std::strtoul(arguments[1], nullptr, 10);
    const int32_t regions = segment_in_strips(width, std::atof(arguments[2]), in, out);
    out.close();
    std::cout << regions << " regions\n";
} catch (const std::exception &error) {
    std::cerr << "strips: " << error.what() << '\n';
    return 1;
}
