// usage: detect_dlib WIDTH HEIGHT < RGB    Prints the CPU seconds of one of dlib's HOGs with 8-pixel cells.
#include <dlib/image_transforms/fhog.h>

#include <cstdio>
#include <ctime>

int main(int, char **argv)
{
    const int repeats = 100;
    dlib::array2d<dlib::rgb_pixel> image(atoi(argv[2]), atoi(argv[1]));
    if (fread(&image[0][0], 3, image.size(), stdin) != image.size())
        return 2;
    dlib::array<dlib::array2d<float>> planar;
    dlib::array2d<dlib::matrix<float, 31, 1>> interleaved;
    clock_t start = clock();
    for (int i = 0; i < repeats; i++)
        dlib::extract_fhog_features(image, planar, 8);
    clock_t middle = clock();
    for (int i = 0; i < repeats; i++)
        dlib::extract_fhog_features(image, interleaved, 8);
    // The faster of its two layouts.
    printf("%g\n", double(std::min(middle - start, clock() - middle)) / CLOCKS_PER_SEC / repeats);
}
