"""What a person can ask for, and the keys and buttons that each preset gives it."""

from enum import Enum

import pygame

from railsim.storage.settings import KeyPreset


class Action(Enum):
    THROTTLE = "Less brake, then more throttle"
    BRAKE = "Less throttle, then more brake"
    COAST = "Coast"
    TOWARDS_COAST = "One notch towards coast"
    ACKNOWLEDGE = "Acknowledge the horn"
    EMERGENCY = "Emergency brake"
    ANSWER = "Answer a call"
    THROTTLE_UP = "Throttle lever up"
    THROTTLE_DOWN = "Throttle lever down"
    BRAKE_ON = "Brake lever on"
    BRAKE_OFF = "Brake lever off"
    PAUSE = "Pause"
    SWAP_DRIVER = "Take over, or hand back"
    SLOWER = "Slower"
    FASTER = "Faster"
    REWIND = "Back 10 seconds"
    SKIP = "Forward 10 seconds"
    PREVIOUS_MARK = "Previous marker"
    NEXT_MARK = "Next marker"
    VIEW = "Change view"
    CAMERA = "Change camera"
    MUTE = "Sound on or off"
    SCREENSHOT = "Screenshot"

    @property
    def saved_name(self) -> str:
        return "power" if self is Action.THROTTLE else self.name.lower()


Bindings = dict[Action, tuple[int, ...]]

# Keys are bound by position, so that they lie under the same fingers on any layout.
_COMMON_KEYS: Bindings = {
    Action.ANSWER: (pygame.KSCAN_E,),
    Action.PAUSE: (pygame.KSCAN_P, pygame.KSCAN_PAUSE),
    Action.SWAP_DRIVER: (pygame.KSCAN_T,),
    Action.SLOWER: (pygame.KSCAN_MINUS, pygame.KSCAN_KP_MINUS),
    Action.FASTER: (pygame.KSCAN_EQUALS, pygame.KSCAN_KP_PLUS),
    Action.REWIND: (pygame.KSCAN_LEFT,),
    Action.SKIP: (pygame.KSCAN_RIGHT,),
    Action.PREVIOUS_MARK: (pygame.KSCAN_PAGEUP,),
    Action.NEXT_MARK: (pygame.KSCAN_PAGEDOWN,),
    Action.VIEW: (pygame.KSCAN_V,),
    Action.CAMERA: (pygame.KSCAN_C,),
    Action.MUTE: (pygame.KSCAN_M,),
    Action.SCREENSHOT: (pygame.KSCAN_F12,),
}
KEY_PRESETS: dict[KeyPreset, Bindings] = {
    "railsim": {
        Action.THROTTLE: (pygame.KSCAN_W, pygame.KSCAN_UP),
        Action.BRAKE: (pygame.KSCAN_S, pygame.KSCAN_DOWN),
        Action.COAST: (pygame.KSCAN_X,),
        Action.ACKNOWLEDGE: (pygame.KSCAN_SPACE,),
        Action.EMERGENCY: (pygame.KSCAN_BACKSPACE,),
        **_COMMON_KEYS,
    },
    "Open Rails": {
        Action.THROTTLE_UP: (pygame.KSCAN_D,),
        Action.THROTTLE_DOWN: (pygame.KSCAN_A,),
        Action.BRAKE_ON: (pygame.KSCAN_APOSTROPHE,),
        Action.BRAKE_OFF: (pygame.KSCAN_SEMICOLON,),
        Action.ACKNOWLEDGE: (pygame.KSCAN_Z,),
        Action.EMERGENCY: (pygame.KSCAN_BACKSPACE,),
        **_COMMON_KEYS,
    },
    "OpenBVE": {
        Action.THROTTLE: (pygame.KSCAN_Z,),
        Action.BRAKE: (pygame.KSCAN_Q,),
        Action.TOWARDS_COAST: (pygame.KSCAN_A,),
        Action.BRAKE_ON: (pygame.KSCAN_PERIOD,),
        Action.BRAKE_OFF: (pygame.KSCAN_COMMA,),
        Action.ACKNOWLEDGE: (pygame.KSCAN_SPACE,),
        Action.EMERGENCY: (pygame.KSCAN_SLASH, pygame.KSCAN_1),
        **_COMMON_KEYS,
    },
}
PAD_BUTTONS: Bindings = {
    Action.THROTTLE: (pygame.CONTROLLER_BUTTON_DPAD_UP,),
    Action.BRAKE: (pygame.CONTROLLER_BUTTON_DPAD_DOWN,),
    Action.COAST: (pygame.CONTROLLER_BUTTON_X,),
    Action.ACKNOWLEDGE: (pygame.CONTROLLER_BUTTON_A,),
    Action.EMERGENCY: (pygame.CONTROLLER_BUTTON_B,),
    Action.ANSWER: (pygame.CONTROLLER_BUTTON_LEFTSTICK,),
    Action.PAUSE: (pygame.CONTROLLER_BUTTON_START,),
    Action.SWAP_DRIVER: (pygame.CONTROLLER_BUTTON_Y,),
    Action.SLOWER: (pygame.CONTROLLER_BUTTON_LEFTSHOULDER,),
    Action.FASTER: (pygame.CONTROLLER_BUTTON_RIGHTSHOULDER,),
    Action.REWIND: (pygame.CONTROLLER_BUTTON_DPAD_LEFT,),
    Action.SKIP: (pygame.CONTROLLER_BUTTON_DPAD_RIGHT,),
    Action.VIEW: (pygame.CONTROLLER_BUTTON_BACK,),
    Action.CAMERA: (pygame.CONTROLLER_BUTTON_RIGHTSTICK,),
}
