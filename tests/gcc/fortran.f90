! A module procedure is selected by its name, and brings the procedure that it contains.
! REQUIRES: fortran
! RUN: rm -rf %t && mkdir %t && cd %t && cp %s unit.f90 && echo 'fun:triangle' > list
! RUN: for mode in count hit probe; do \
! RUN:   profctl cover --list list --mode $mode --lcov lcov -- '%fortran unit.f90 && ./a.out' && \
! RUN:   marks lcov unit.f90 || exit 1; done
! RUN: profctl cover --list list --lcov lcov -- '%fortran -O2 unit.f90 && ./a.out'
! RUN: marks lcov unit.f90
module shapes
  implicit none
contains
  integer function triangle(n)
    integer, intent(in) :: n
    integer :: i
    triangle = 0 ! RAN 1
    do i = 1, n
      if (i > 100) then
        triangle = -1 ! MISSED
      end if
      call add(i)
    end do
  contains
    subroutine add(amount)
      integer, intent(in) :: amount
      triangle = triangle + amount ! RAN
    end subroutine
  end function

  integer function square(n)
    integer, intent(in) :: n
    square = n * n ! UNSEEN
  end function
end module

program main
  use shapes
  if (triangle(4 + command_argument_count()) + square(2) /= 14) stop 1 ! UNSEEN
end program
