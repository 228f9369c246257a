namespace geo {

inline int area(int width, int height) {
    return width * height;
}
template <class T> T twice(T value) {
    return value + value;
}

} // namespace geo
