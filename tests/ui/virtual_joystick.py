"""A joystick that SDL itself makes, and reports as it would a real one."""

import ctypes
import sys

import pygame


class VirtualJoystick:
    def __init__(self, axes=3, buttons=8):
        # Elsewhere than on Windows, a library's handle also finds what the library links to.
        self._sdl = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.joystick.__file__)
        pygame.joystick.init()
        self._index = self._sdl.SDL_JoystickAttachVirtual(0, axes, buttons, 1)
        self._sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
        self._handle = ctypes.c_void_p(self._sdl.SDL_JoystickOpen(self._index))

    def move(self, axis, value):
        self._sdl.SDL_JoystickSetVirtualAxis(self._handle, axis, round(32767 * value))

    def hold(self, *buttons):
        """Exactly these buttons are down."""
        for button in range(self._sdl.SDL_JoystickNumButtons(self._handle)):
            self._sdl.SDL_JoystickSetVirtualButton(self._handle, button, int(button in buttons))

    def unplug(self):
        if self._index is not None:
            self._sdl.SDL_JoystickDetachVirtual(self._index)
            self._index = None
