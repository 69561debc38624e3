// Vector<T>: the checked array that courses used before std::vector was common.
#ifndef JOTTO_SUPPORT_VECTOR_H
#define JOTTO_SUPPORT_VECTOR_H

#include <initializer_list>

#include "crash.h"

// Not built on std::vector: <vector> slows every build, and Vector<bool> must hand out a bool &.
template <class Item>
class Vector
{
  public:
    using value_type = Item;
    using iterator = Item *;
    using const_iterator = const Item *;

    Vector() = default;

    // Not explicit, since compilers of the period accepted `Vector<int> counts = 26;`.
    Vector(int size) { SetSize(size); }

    Vector(int size, const Item & fillValue) : Vector(size) { Fill(fillValue); }

    Vector(std::initializer_list<Item> items)
    {
        for (const Item & item : items) push_back(item);
    }

    Vector(const Vector & other) { *this = other; }

    ~Vector() { delete[] myItems; }

    Vector & operator=(const Vector & other)
    {
        if (this == &other) return *this;
        if (other.myLength > myCapacity) reallocate(other.myLength);
        myLength = other.myLength;
        for (int k = 0; k < myLength; k++) myItems[k] = other.myItems[k];
        return *this;
    }

    int Length() const { return myLength; }
    int length() const { return myLength; }
    int size() const { return myLength; }
    bool empty() const { return myLength == 0; }

    // Keeps the items that still fit. New numbers start at zero, so that runs repeat.
    void SetSize(int size)
    {
        if (size < 0) jotto_support::crash("Vector size %d is negative", size);
        int reusable = size < myCapacity ? size : myCapacity;
        for (int k = myLength; k < reusable; k++) myItems[k] = Item();
        if (size > myCapacity) reallocate(size > 2L * myCapacity ? size : 2 * myCapacity);
        myLength = size;
    }
    void Resize(int size) { SetSize(size); }
    void resize(int size) { SetSize(size); }
    void clear() { SetSize(0); }

    void Fill(const Item & fillValue)
    {
        for (Item & item : *this) item = fillValue;
    }

    // By value, because growing would free an argument that is one of our own items.
    void push_back(Item item)
    {
        SetSize(myLength + 1);
        myItems[myLength - 1] = static_cast<Item &&>(item);
    }
    void pop_back() { SetSize(myLength - 1); }

    Item & operator[](int index) { return myItems[checked(index)]; }
    const Item & operator[](int index) const { return myItems[checked(index)]; }
    Item & at(int index) { return (*this)[index]; }
    const Item & at(int index) const { return (*this)[index]; }

    iterator begin() { return myItems; }
    iterator end() { return myItems + myLength; }
    const_iterator begin() const { return myItems; }
    const_iterator end() const { return myItems + myLength; }

  private:
    int checked(int index) const
    {
        if (index < 0 || index >= myLength)
        {
            jotto_support::crash("Vector index %d is out of range: the length is %d", index,
                                 myLength);
        }
        return index;
    }

    void reallocate(int capacity)
    {
        Item * items = new Item[capacity]();
        // A plain copy, since an old operator= may take a reference that is not const.
        for (int k = 0; k < myLength; k++) items[k] = myItems[k];
        delete[] myItems;
        myItems = items;
        myCapacity = capacity;
    }

    Item * myItems = nullptr;
    int myLength = 0;
    int myCapacity = 0;
};

#endif
